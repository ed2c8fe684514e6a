from auditor.cli.progress import StageLine
from auditor.pipeline.stages import Stages
from auditor.progress import advance, listening


def test_the_stage_shown_is_the_one_under_way_with_its_own_count():
    shown = []
    line = StageLine(shown.append, pause=0)
    stage = Stages(line.start)
    with listening(line.advance), stage("Outer"):
        with stage("Inner"):
            advance(1_000, "scored")
            advance(500, "scored")
        advance(7, "read")
    advance(1, "read")
    assert shown == [
        "Outer",
        "Inner",
        "Inner: 1,000 rows scored",
        "Inner: 1,500 rows scored",
        "Outer",
        "Outer: 7 rows read",
    ]
