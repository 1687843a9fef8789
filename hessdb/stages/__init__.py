"""One file a stage of dvc.yaml, each with `run(params, *arguments)`."""
