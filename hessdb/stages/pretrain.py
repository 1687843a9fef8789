"""Train multifidelity's networks and trees on published DFT. No file of the user's is read, so none reruns this."""

from hessdb.project.layout import PRETRAINED, SNAPSHOT, Params


def run(params: Params) -> None:
    (folder := PRETRAINED / "multifidelity").mkdir(parents=True, exist_ok=True)
    if not any(entry["estimator"] == "multifidelity" for entry in params["models"].values()):
        (folder / "nothing.txt").write_text("No model needs pretraining.\n")  # DVC warns of an empty folder
        return

    from hessdb.model.multifidelity.existence.classifier import Existence
    from hessdb.model.multifidelity.prior.committee import Prior, library_of
    from hessdb.model.multifidelity.prior.settings import Pretraining
    from hessdb.schema.storage.snapshot import Snapshot

    snapshot = Snapshot(SNAPSHOT, ["dft_ground_states", "elements"])
    library = library_of(snapshot.table("dft_ground_states"), snapshot.table("elements"))
    settings = Pretraining(**params["pretrain"])
    prior = Prior.fit(library, settings)
    prior.save(folder)
    Existence.fit(prior, settings.seed).save(folder)
    snapshot.write_inputs(folder)
