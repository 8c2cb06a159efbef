package org.zoo.care;

/** Needs feeding. */
public interface Fed { /** Gives food. */ void feed(int grams); }
