"""The `alternatives` block of a profile: what may be recommended in place of today's model."""

from typing import Annotated

from pydantic import Field

from auditor.config.yaml_reader import Section

Amount = Annotated[float, Field(ge=0, le=1)]


class AlternativeRules(Section):
    """The defaults are auditor's conventions."""

    accuracy: Amount = 0.02
    """The greatest fall in accuracy that is a low cost."""
    auc: Amount = 0.02
    """The greatest fall in AUC that is a low cost."""
    selection_rate: Amount = 0.05
    """How far a change may move the share of everyone who is selected."""
    improvement: Annotated[float, Field(gt=0, le=1)] = 0.05
    """The least rise in the impact ratio that is recommended."""
    harm: Amount = 0.02
    """The least change in another group's impact ratio that counts."""
    recommend_penalised: bool = False
    """Whether a model that used the protected attribute in training may be recommended."""
