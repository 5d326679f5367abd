"""Scripts that make the graphs and heads which the station ships."""
