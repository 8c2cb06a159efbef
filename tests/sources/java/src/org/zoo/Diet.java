package org.zoo;

/** What an animal eats. */
public enum Diet { /** Plants. */ HERBIVORE, /** Meat. */ CARNIVORE }
