# Add a rule that builds `tally`.
