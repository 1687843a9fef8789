# A stage depends on its data, on the folders of code that it runs, and on a file that `code` writes for it under
# .hessdb/, with the versions of its libraries.
stages:
  code:
    cmd: sh stage.sh code
    meta: {format_version: 2}
    always_changed: true  # only running it shows whether hessdb or a library was upgraded
    outs: [{.hessdb: {persist: true, cache: false}}]

  fetch:
    foreach: ${sources}
    do:
      cmd: sh stage.sh fetch ${item}
      deps:
        - .hessdb/stages/fetch
        - hessdb/stages/fetch.py
        - etl/fetching
      params: ["${item}"]
      outs: ["data/raw/${item}.zip"]

  ingest:
    foreach: ${sources}
    do:
      cmd: sh stage.sh ingest ${item}
      deps:
        - data/raw/${item}.zip
        - .hessdb/stages/ingest
        - hessdb/stages/ingest.py
        - etl/sources/${item}.py
        - etl/sources/common
        - etl/rows
        - schema/chemistry
        - schema/storage
        - schema/tables
      params: ["${item}"]
      outs: ["data/ingested/${item}"]

  elements:
    cmd: sh stage.sh elements
    deps:
      - ${elements.table}
      - .hessdb/stages/elements
      - hessdb/stages/elements.py
      - etl/elements
      - etl/rows
      - etl/spreadsheets
      - schema/chemistry
      - schema/storage
      - schema/tables
    outs: [data/ingested/elements.parquet]

  structures:
    cmd: sh stage.sh structures
    deps:
      - data/structures
      - etl/tables/structures.csv
      - .hessdb/stages/structures
      - hessdb/stages/structures.py
      - etl/spreadsheets/text.py
      - etl/structures
      - schema/chemistry
      - schema/storage
      - schema/tables
    outs: [data/ingested/structures.parquet]

  snapshot:
    cmd: sh stage.sh snapshot
    deps:
      - data/ingested
      - data/lab
      - data/corrections.yaml
      - .hessdb/stages/snapshot
      - hessdb/stages/snapshot.py
      - hessdb/stages/_metrics.py
      - etl/lab
      - etl/rows
      - etl/snapshot
      - etl/spreadsheets
      - schema/chemistry
      - schema/storage
      - schema/tables
    params: [sources, validate, snapshot_from]
    outs: [data/snapshot]
    metrics: [{metrics/data.json: {cache: false}}]

  stability:
    cmd: sh stage.sh stability
    deps:
      - data/snapshot/dft.parquet
      - data/snapshot/calc.parquet
      - .hessdb/stages/stability
      - hessdb/stages/stability.py
      - hessdb/stages/_metrics.py
      - hessdb/stages/_results.py
      - model/numerics
      - model/stability
      - schema/chemistry
      - schema/results
      - schema/storage
    outs: [data/results/stability]

  pretrain:
    cmd: sh stage.sh pretrain
    deps:
      - data/snapshot/dft_ground_states.parquet
      - data/snapshot/elements.parquet
      - .hessdb/stages/pretrain
      - hessdb/stages/pretrain.py
      - model/ions
      - model/multifidelity/existence
      - model/multifidelity/prior
      - model/numerics
      - model/stability
      - model/trees
      - schema/chemistry
      - schema/storage
    params: [pretrain]
    outs: [data/pretrained/multifidelity]

  train:
    foreach: ${models}
    do:
      cmd: sh stage.sh train ${key}
      deps:
        - data/snapshot
        - data/results/stability
        - data/pretrained/${item.estimator}
        - .hessdb/stages/train
        - .hessdb/estimators/${item.estimator}  # the hashes of its own code
        - hessdb/stages/train.py
        - hessdb/stages/_metrics.py
        - hessdb/stages/_results.py
        - model/estimators/__init__.py
        - model/evaluation
        - model/numerics
        - schema/chemistry
        - schema/results
        - schema/storage
      params: ["models.${key}", folds]
      outs: ["data/results/${key}", {"plots/${key}.csv": {cache: false}}]
      metrics: [{"metrics/${key}.json": {cache: false}}]

  thermal:
    cmd: sh stage.sh thermal
    deps:
      - data/snapshot/thermal_steps.parquet
      - data/snapshot/volumes.parquet
      - data/snapshot/elements.parquet
      - .hessdb/stages/thermal
      - hessdb/stages/thermal.py
      - hessdb/stages/_metrics.py
      - hessdb/stages/_results.py
      - model/evaluation
      - model/numerics
      - model/thermo/elements.py
      - model/thermo/kernels.py
      - model/thermo/process.py
      - model/thermo/records.py
      - model/thermo/stored.py
      - model/sisso
      - model/thermo/formulas
      - model/thermo/solids
      - schema/chemistry
      - schema/results
      - schema/storage
    params: [thermal, folds]
    outs: [data/results/thermal]
    metrics: [{metrics/thermal.json: {cache: false}}]

  reactions:
    cmd: sh stage.sh reactions
    deps:
      - data/snapshot/recommended.parquet
      - data/snapshot/phases.parquet
      - data/snapshot/thermal_curves.parquet
      - data/snapshot/thermal_steps.parquet
      - data/snapshot/dft_matches.parquet
      - data/snapshot/dft_ground_states.parquet
      - data/snapshot/elements.parquet
      - .hessdb/stages/reactions
      - hessdb/stages/reactions.py
      - hessdb/stages/_metrics.py
      - hessdb/stages/_results.py
      - model/evaluation
      - model/numerics
      - model/thermo/elements.py
      - model/thermo/kernels.py
      - model/thermo/process.py
      - model/thermo/records.py
      - model/thermo/stored.py
      - model/thermo/oxides
      - model/thermo/substances
      - schema/chemistry
      - schema/results
      - schema/storage
    params: [folds]
    outs: [data/results/reactions]
    metrics: [{metrics/reactions.json: {cache: false}}]

  paper:
    cmd: sh stage.sh paper
    deps:
      - data/snapshot/published.parquet
      - data/snapshot/dft.parquet
      - data/snapshot/elements.parquet
      - data/snapshot/structures.parquet
      - data/results/stability
      - .hessdb/stages/paper
      - hessdb/stages/paper.py
      - hessdb/stages/_metrics.py
      - hessdb/stages/_results.py
      - model/binaries
      - model/estimators/__init__.py
      - model/estimators/random_forest.py
      - model/evaluation
      - model/formulas
      - model/numerics
      - model/paper
      - model/sisso/export.py
      - model/sisso/formula.py
      - model/sisso/jobs/headers.py
      - model/sisso/jobs/units.py
      - model/sisso/model.py
      - model/sisso/operators.py
      - model/sisso/term.py
      - schema/chemistry
      - schema/results
      - schema/storage
    params: [paper]
    outs: [data/results/paper]
    metrics: [{metrics/paper.json: {cache: false}}]

  publish:
    cmd: sh stage.sh publish
    deps:
      - data/snapshot
      - data/results
      # The database records these, so that commands can tell when it is stale.
      - params.yaml
      - data/corrections.yaml
      - data/lab
      - data/structures
      - ${elements.table}
      - metrics
      - .hessdb/stages/publish
      - hessdb/stages/publish.py
      - hessdb/project/freshness.py
      - etl/database
      - schema/chemistry
      - schema/database
      - schema/results
      - schema/storage
      - schema/tables
    # It writes data/hess.duckdb, whose bytes differ in every build, and which holds users' own tables. DVC sees only this.
    outs: [{data/hess.stamp: {persist: true, cache: false}}]

  report:
    cmd: sh stage.sh report
    deps:
      - data/hess.stamp
      - .hessdb/stages/report
      - hessdb/stages/report.py
      - etl/sources/common/literature.py
      - hessdb/figures
      - hessdb/report
      - model/evaluation
      - model/numerics
      - schema/chemistry
    outs: [data/report]

plots:
  - plots:
      template: scatter
      x: measured
      y: predicted
      title: Cross-validated against measured formation energy (eV/atom)
