"""Feature effects: partial dependence, ICE and ALE, and whether to believe them."""
