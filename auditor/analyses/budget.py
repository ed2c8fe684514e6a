"""How `model.budget` is shared out: the part of the scored rows that each analysis may use."""

SHAP_SHARE = 0.25
GAPS_SHARE = 0.25
EFFECTS_SHARE = 0.35
ALTERNATIVES_SHARE = 0.10
FLIP_TEST_SHARE = 0.05
