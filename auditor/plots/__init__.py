"""Each chart takes the records that it draws and a `ChartStyle`, and gives a `Chart`."""
