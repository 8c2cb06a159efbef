namespace Yard {
/// A plain crate.
public class Crate { public int Empty; }
/// A crate of one thing.
public class Crate<T> : Crate { public T First; }
/// A crate of two.
public class Crate<T, U> : Crate<T> { public U Second; }
/// A crate of numbers.
public class Tally : Crate<int, int> {}
/// The only one of its name.
public class Pallet<T> {}
}
