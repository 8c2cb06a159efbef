package org.zoo;

import org.zoo.care.Fed;

/** A large cat. */
public class Lion extends Animal implements Fed {
  /** A young lion. */
  public static class Cub extends Lion { /** Its mother. */ public Lion mother; }
  /** Roars. */
  public String speak() { return "roar"; }
  /** Eats. */
  public void feed(int grams) {}
}
