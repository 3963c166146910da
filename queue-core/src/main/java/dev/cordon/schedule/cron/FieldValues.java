package dev.cordon.schedule.cron;

/** A set of numbers from 0 to 59. */
record FieldValues(long bits) {
    static final FieldValues NONE = new FieldValues(0);

    static FieldValues range(int first, int last, int step) {
        long bits = 0;
        for (int value = first; value <= last; value += step) {
            bits |= 1L << value;
        }
        return new FieldValues(bits);
    }

    FieldValues plus(FieldValues other) {
        return new FieldValues(bits | other.bits);
    }

    boolean has(int value) {
        return (bits & (1L << value)) != 0;
    }

    /** The least member that is at least {@code value}, or 64 if there is none. */
    int ceiling(int value) {
        return Long.numberOfTrailingZeros(bits & (-1L << value));
    }
}
