package org.zoo;

import java.util.List;

/** Lives in the zoo. */
public abstract class Animal implements Comparable<Animal> {
  /** Animals so far. */
  public static int count;
  /** What it is called. */
  protected String name;
  /** What it eats. */
  Diet diet;
  /** Makes its noise. */
  public abstract String speak();
  /** Names its friends. */
  private List<String> friends(int most) { return null; }
}
