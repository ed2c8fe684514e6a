# A regression with two nearly equal features, `temp` and `atemp`: how many bikes are rented a day?
#
# Data: Bike Sharing, by Fanaee-T and Gama (2013), UCI Machine Learning Repository, CC BY 4.0.
# Use day.csv as it comes.
#
#   auditor run configs/bike-sharing.yaml --data day.csv
title: Daily bike rentals
data:
  outcome: {column: cnt, better: higher}
  # `casual` and `registered` add up to `cnt`, so they would be leaks.
  features: [season, yr, mnth, holiday, weekday, weathersit, temp, atemp, hum, windspeed]
  categorical: [season, weekday, weathersit]    # codes that look like numbers
names:
  temp: Temperature
  atemp: Felt temperature
  hum: Humidity
model: {fit: outcome}
