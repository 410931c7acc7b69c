import json
import re
import subprocess
from pathlib import Path

README = (Path(__file__).parents[2] / "README.md").read_text()


def test_the_readmes_example_gives_what_it_shows(server):
    blocks = re.findall(r"```\w*\n(.*?)```", README, re.DOTALL)
    example = next(index for index, block in enumerate(blocks) if block.startswith("curl"))
    script = blocks[example].replace("curl localhost:8000", f"curl -sS --noproxy '*' -w '\\n' {server.url}")
    output = subprocess.check_output(["sh", "-c", f"KEY={server.create_tenant('readme')}\n{script}"], text=True)
    assert blocks[example + 1] in json.loads(output.splitlines()[-1])["context"]
