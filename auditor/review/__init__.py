"""The review cycle: changes since the last report, dispositions, the gate and evidence."""
