"""The choice of engine, which is made again as a run goes on."""
