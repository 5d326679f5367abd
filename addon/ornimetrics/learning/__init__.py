"""What a station learns on site: corrections, welfare baselines and individuals."""
