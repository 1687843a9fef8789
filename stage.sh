# dvc.yaml runs each stage through this, so that a missing environment is named instead of failing obscurely.
PATH="$PATH:$PWD/.venv/bin"
if ! command -v hessdb >/dev/null; then
    echo "hessdb is not installed for this Python ($(command -v python3 || echo none found))." >&2
    echo "Activate the environment that has it, then run \`dvc repro\` again." >&2
    exit 1
fi
exec hessdb stage "$@"
