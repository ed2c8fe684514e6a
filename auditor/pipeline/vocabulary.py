"""The part of auditor.data.vocabulary that match_labels takes."""

from auditor.data.vocabulary import (
    RESULTS,
    SUCCESSES,
    Vocabulary,
    is_code,
    is_not_recorded,
    plain_words,
)

__all__ = ["RESULTS", "SUCCESSES", "Vocabulary", "is_code", "is_not_recorded", "plain_words"]
