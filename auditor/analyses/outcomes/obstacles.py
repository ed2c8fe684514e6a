"""Which outcome checks these inputs do not allow."""

from auditor.scan.binning import ScoreScale
from auditor.scan.roles import ColumnRoles
from auditor.scan.tallies import UNKNOWN, GroupTallies


def obstacles(
    roles: ColumnRoles, scale: ScoreScale | None, everyone: GroupTallies
) -> dict[str, str]:
    """A reason code by check: the first that holds."""
    outcome, has_decisions = roles.outcome, roles.basis != "score_median"
    is_labelled = outcome is not None and not outcome.is_numeric
    no_outcome = outcome is None or (is_labelled and not everyone.heads[..., :UNKNOWN].any())
    blanks_beside_one_outcome = bool(
        outcome and outcome.has_one_kind and everyone.heads[..., UNKNOWN].any()
    )
    reasons: list[tuple[str, str, bool]] = [
        ("conditional_impact", "no_decisions", bool(roles.strata) and not has_decisions),
        ("denial_ratio", "no_decisions", not has_decisions),
        ("error_rate", "no_outcome", no_outcome),
        ("error_rate", "numeric_outcome", not is_labelled),
        ("error_rate", "blanks_beside_one_outcome", blanks_beside_one_outcome),
        ("error_rate", "no_decisions", roles.basis in ("score_median", "outcome")),
        ("score_gap", "no_score", scale is None),
        ("calibration", "no_score", scale is None),
        ("calibration", "no_outcome", no_outcome),
        ("calibration", "numeric_outcome", not is_labelled),
        ("calibration", "blanks_beside_one_outcome", blanks_beside_one_outcome),
        ("calibration", "score_not_probability", not (scale and scale.is_probability)),
    ]
    return {check: reason for check, reason, holds in reversed(reasons) if holds}
