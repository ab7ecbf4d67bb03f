from rama_obo.cli import run

run()
