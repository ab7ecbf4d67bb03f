"""What runs before rama-obo's dependencies are installed, and so on the standard library alone."""
