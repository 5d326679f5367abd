"""Welfare's signs, on photos that nothing was chosen on. Usage: python -m benchmarks.welfare_signs."""

import numpy as np
from sklearn.metrics import roc_auc_score

from benchmarks.welfare_pictures import FORMS, welfare_pictures
from ornimetrics.learning import signs


def scored(case: str) -> list[tuple[str | None, signs.Scores]]:
    return [(species, signs.scores_of(embedding)) for species, embedding in welfare_pictures("measure", case)]


def shares(case: str, usual: list[signs.Scores]) -> np.ndarray:
    return np.array([signs.strongest(scores, species, usual)[1] for species, scores in scored(case)])


def report(name: str, found: np.ndarray) -> None:
    flags, reviews = (found >= 1).sum(), ((found >= signs.REVIEW) & (found < 1)).sum()
    print(f"{name}: {flags} flagged and {reviews} more for review, of {len(found)}")


def main() -> None:
    for case in (*FORMS, "clips", "pasted", "fluffed", "lying", "poultry-healthy", "poultry-unhealthy"):
        report(case, shares(case, []))
    for case in ("fluffed", "lying"):
        report(f"{case}, after the pasted healthy birds", shares(case, [scores for _, scores in scored("pasted")]))
    hens = ("poultry-healthy", "poultry-unhealthy")
    truth = [case == hens[1] for case in hens for _ in scored(case)]
    prompts = roc_auc_score(truth, [scores["unwell"] for case in hens for _, scores in scored(case)])
    together = roc_auc_score(truth, np.concatenate([shares(case, []) for case in hens]))
    print(f"poultry: AUC {together:.3f} (the prompts alone: {prompts:.3f})")


if __name__ == "__main__":
    main()
