"""What any program needs: atomic writes, the cache, limits, plug-ins and progress."""
