using System;

/// <summary>Keeps things.</summary>
namespace Depot.Storage {
  /// <summary>Can be emptied.</summary>
  public interface IClearable { /** <summary>Empties.</summary> */ void Clear(); }
  /// <summary>A size.</summary>
  public struct Size { /** <summary>Litres.</summary> */ public int Litres; }
  /// <summary>Holds one kind of thing.</summary>
  public abstract class Bin<T> : IClearable {
    /// <summary>How much fits.</summary>
    public Size Capacity { get; set; }
    /// <summary>Raised when full.</summary>
    public event EventHandler Filled;
    /// <summary>Empties.</summary>
    public virtual void Clear() {}
    /// <summary>Adds one.</summary>
    protected abstract void Add(T item);
  }
  /// <summary>Holds text.</summary>
  public class Drawer : Bin<string>, IDisposable {
    /// <summary>Drawers so far.</summary>
    internal static int Count;
    /// <summary>Adds one.</summary>
    protected override void Add(string item) {}
  }
}
