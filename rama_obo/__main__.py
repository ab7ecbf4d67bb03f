from rama_obo.cli import main

main(prog_name="rama-obo")
