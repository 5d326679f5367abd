"""Re-implementations of other systems' steps, written from their documented behaviour. None of their code is here.

They use the station's own decoder, detector, species model and runtimes, so that only the steps differ.
"""
