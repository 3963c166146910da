package dev.cordon.spi;

/**
 * Gives the testkit access to core's internal packages. Build tools put a modular program's dependencies on the module path and
 * its test dependencies on the class path, where the exports to the testkit's module do not apply.
 */
public final class InternalPackages {
    private InternalPackages() {}

    public static void exportTo(Module testkit) {
        Module core = InternalPackages.class.getModule();
        core.getPackages().forEach(name -> core.addExports(name, testkit));
    }
}
