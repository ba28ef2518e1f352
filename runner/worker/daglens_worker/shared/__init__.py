"""What both back ends need. Nothing here imports a private module of Dagster's."""
