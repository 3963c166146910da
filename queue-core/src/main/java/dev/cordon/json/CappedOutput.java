package dev.cordon.json;

/** An output stream whose owner refuses a value that is too large. Such a value is not read back, to spare the heap. */
public interface CappedOutput {
    boolean isOverCap();

    /** How many bytes were written. */
    long size();

    /** What was written, unless that is over the cap. */
    byte[] toByteArray();
}
