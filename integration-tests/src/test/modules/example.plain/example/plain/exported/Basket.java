package example.plain.exported;

/** Jackson alone would write this as an empty object, with no error. */
public final class Basket {
    private String item = "tea";
}
