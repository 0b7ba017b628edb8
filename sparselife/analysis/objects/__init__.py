"""Still lifes, oscillators and spaceships: finding, separating and naming them."""
