"""What every other package shares: requests, results, errors and the two interfaces."""
