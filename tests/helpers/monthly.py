"""A year of a lender's monthly reviews, by the commands that docs/scheduling.md prints."""

import re
from datetime import UTC, datetime
from pathlib import Path

import numpy as np
import pandas as pd
import skops.io

from tests.helpers.quarters import applicants, lender

BAD, EMPTY, RESTATED_IN, NEW_CATEGORY, NEW_MODEL = 5, 7, 6, 9, 10
PAGE = (Path(__file__).parents[2] / "docs" / "scheduling.md").read_text("utf-8")


def printed(language, words=""):
    """The one block of that language that holds the words."""
    [block] = [b for b in re.findall(rf"```{language}\n(.*?)```", PAGE, re.S) if words in b]
    return block


def month_of_rows(month, rows):
    """Stamped late in the evening, west of Greenwich: in UTC, the last day's are next month's."""
    table = applicants(month, rows, segregation=2.0 * (month == BAD))
    days = np.resize([1, 15, pd.Period(f"2027-{month}").days_in_month], rows)
    table["applied_on"] = [f"2027-{month:02}-{day:02}T23:30:00-05:00" for day in days]
    if month >= NEW_CATEGORY:
        table.loc[::4, "group"] = "C"
    return table


def a_year(home, run, rows=1500):
    """`run(command, epoch)` gives an exit code. Returns each month's."""
    (home / "audit.yaml").write_text(printed("yaml", "# audit.yaml"))
    run(printed("sh", "mkdir"), 0)
    cron = printed("crontab").splitlines()[1].split(maxsplit=5)[5]
    log, codes = [], {}
    for month in range(1, 13):
        log += [] if month == EMPTY else [month_of_rows(month, rows)]
        known = pd.concat(log, ignore_index=True)
        if month < RESTATED_IN:  # most of January's outcomes come late
            known.loc[rows // 5 : rows - 1, "repaid"] = None
        known.to_csv(home / "log.csv", index=False)
        if month in (1, NEW_MODEL):
            skops.io.dump(lender(-0.5 if month == 1 else 0), home / "model.skops")
        fifth = datetime(2027 + month // 12, month % 12 + 1, 5, 6, tzinfo=UTC).timestamp()
        codes[month] = run(cron.replace("/srv/loan-audit", str(home)), int(fifth))
        if month == RESTATED_IN:
            codes["restatement"] = run(printed("sh", "--period 2027-01"), int(fifth) + 3600)
    codes["overview"] = run(printed("sh", "overview"), int(fifth))
    return codes
