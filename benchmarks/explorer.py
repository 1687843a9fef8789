"""The time of each of the explorer's pages, small and large, and of 20 readers at once.

Run it inside a built project with two or more committed versions: python benchmarks/explorer.py
"""

import random
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import median, quantiles
from time import perf_counter

import requests

HESSDB = str(Path(sys.executable).with_name("hessdb"))
READERS, PAGES_EACH = 20, 15
PAGES = [
    *("", "cite", "search?q=hematite", "compound/O", "compound/Fe2O3", "compound/SiO2", "compound/Li3YCl6"),
    *("compound/La0.8Sr0.2MnO3", "history/Fe2O3", "history/SiO2", "system/Li-P", "system/Li-Fe-O"),
    *("system/Li-Fe-O?temperature=1000", "system/Li-Fe-P-O", "system/Li-Fe-Mn-P-O"),
    *("system/Li-Fe-Mn-P-O?temperature=1000", "candidates/Li-P", "candidates/Li-Fe-O", "candidates/Li-Fe-P-O"),
    "reaction?q=CaCO3=CaO%2BCO2",
    "reaction?q=Zn%2BO2=ZnO;Mg%2BO2=MgO;C%2BO2=CO;Al%2BO2=Al2O3&temperature=300:2000:20",
    *("versions", "changes"),
]
METALS = ["Li", "Na", "K", "Mg", "Ca", "Sr", "Ba", "Al", "Ti", "V", "Cr", "Mn", "Co", "Ni", "Cu", "Zn", "Zr", "La"]


def seconds_for(address: str) -> float:
    start = perf_counter()
    requests.get(address, timeout=300).raise_for_status()
    return perf_counter() - start


def browse(address: str, seed: int) -> list[float]:
    """With no pause between pages, of which few have been asked for before."""
    chance, times = random.Random(seed), []
    for _ in range(PAGES_EACH):
        first, second = chance.sample(METALS, 2)
        pages = [f"compound/{first}{second}O3", f"compound/{first}Cl2", f"system/{first}-{second}", f"system/{first}-O"]
        times.append(seconds_for(address + chance.choice(pages)))
    return times


def measure(address: str) -> None:
    print(f"{'first':>7}{'again':>7}  seconds")
    for page in PAGES:
        first, again = seconds_for(address + page), median(seconds_for(address + page) for _ in range(5))
        print(f"{first:7.3f}{again:7.3f}  /{page}", flush=True)
    for state in ("first", "again"):
        start = perf_counter()
        with ThreadPoolExecutor(READERS) as readers:
            times = [each for own in readers.map(browse, [address] * READERS, range(READERS)) for each in own]
        rate, slow = len(times) / (perf_counter() - start), quantiles(times, n=20)[-1]
        print(
            f"{READERS} readers, {state}: no error, {rate:.0f} pages/s, median {median(times):.2f} s, 95% {slow:.2f} s"
        )


def main() -> None:
    start = perf_counter()
    with subprocess.Popen([HESSDB, "serve", "--port", "0"], stdout=subprocess.PIPE, text=True) as server:
        try:
            address = next(word for word in server.stdout.readline().split() if word.startswith("http"))
            print(f"ready after {perf_counter() - start:.1f} s")
            measure(address)
            print(next(line for line in Path(f"/proc/{server.pid}/status").read_text().splitlines() if "VmHWM" in line))
        finally:
            server.terminate()


if __name__ == "__main__":
    main()
