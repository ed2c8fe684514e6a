"""Runs the commands about single people on a table, and reads what they write."""

import pandas as pd
import yaml

from tests.helpers.audits import command


def config_for(folder, table, **config):
    table.to_csv(folder / "table.csv", index=False)
    config["data"] = {"path": "table.csv", **config.get("data", {})}
    (folder / "audit.yaml").write_text(yaml.safe_dump(config))
    return folder / "audit.yaml"


def written(name, config, *options, **reading):
    """The file, and what was printed."""
    out = config.with_name(f"{name}.csv")
    result = command(name, config, "--out", out, "--overwrite", *options)
    assert result.exit_code == 0, result.stderr
    return pd.read_csv(out, encoding="utf-8-sig", **reading), result.stdout
