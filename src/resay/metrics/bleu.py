"""BLEU from sacreBLEU, as counts for each row that add up to a corpus's."""

from collections.abc import Sequence

from sacrebleu.metrics.bleu import BLEU

ORDERS = (1, 2, 3, 4)
WIDTH = 10
_BLEU = BLEU(tokenize="none", force=True, effective_order=True)


def bleu_counts(output: str, references: Sequence[str]) -> list[float]:
    """The two lengths, then the matched and total n-grams of each order. Texts are tokenised."""
    score = _BLEU.sentence_score(output, references)
    return [score.sys_len, score.ref_len, *score.counts, *score.totals]


def bleu_score(counts: Sequence[float], order: int = 4) -> float:
    output_length, reference_length, *ngrams = map(round, counts)
    matched, total = ngrams[:order], ngrams[4 : 4 + order]
    return BLEU.compute_bleu(
        matched, total, output_length, reference_length, "exp", max_ngram_order=order
    ).score
