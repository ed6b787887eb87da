"""The commit point, which the CLI, the browser and the evals all drive."""
