package dev.cordon.it.architecture;

import static dev.cordon.it.architecture.PublicApi.CORDON;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import java.lang.module.ModuleDescriptor;
import java.lang.module.ModuleDescriptor.Exports;
import java.lang.module.ModuleFinder;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Compares the exports in each module-info.java with the API, and with what Cordon's other modules use. */
class ModuleDescriptorTest {
    private static final String CORE = "dev.cordon";

    /** Each is named after its top package. */
    private static final List<String> OTHER_MODULES = Stream.of(
                    "migrations", "postgres", "contract", "testkit", "console", "spring")
            .map(name -> CORE + "." + name)
            .toList();

    @ParameterizedTest
    @ValueSource(strings = {CORE, "dev.cordon.postgres", "dev.cordon.migrations"})
    void onlyTheApiIsExportedToAll(String module) {
        Stream<String> api = Stream.concat(
                PublicApi.PACKAGES.stream(),
                Stream.of(CORDON.get(PublicApi.MONITOR).getPackageName()));

        assertThat(exportedToAll(module))
                .containsExactlyInAnyOrderElementsOf(
                        api.filter(name -> moduleOf(name).equals(module)).toList());
    }

    @ParameterizedTest
    @ValueSource(strings = {CORE, "dev.cordon.postgres", "dev.cordon.migrations"})
    void anInternalPackageIsExportedToTheModulesThatUseIt(String module) {
        Set<String> exportedToAll = exportedToAll(module);
        Set<String> used = CORDON.stream()
                .filter(user -> !moduleOf(user.getPackageName()).equals(module))
                .flatMap(user -> user.getDirectDependenciesFromSelf().stream()
                        .map(dependency -> dependency.getTargetClass().getPackageName())
                        .filter(name ->
                                name.startsWith(CORE) && moduleOf(name).equals(module) && !exportedToAll.contains(name))
                        .map(name -> name + " to " + moduleOf(user.getPackageName())))
                .collect(toSet());
        Stream<String> exported = descriptor(module).exports().stream()
                .flatMap(export -> export.targets().stream().map(target -> export.source() + " to " + target));

        assertThat(exported).containsAll(used);
    }

    private static Set<String> exportedToAll(String module) {
        return descriptor(module).exports().stream()
                .filter(export -> !export.isQualified())
                .map(Exports::source)
                .collect(toSet());
    }

    private static String moduleOf(String packageName) {
        return OTHER_MODULES.stream()
                .filter(module -> (packageName + ".").startsWith(module + "."))
                .findFirst()
                .orElse(CORE);
    }

    private static ModuleDescriptor descriptor(String module) {
        String uri = CORDON.get(module + ".package-info")
                .getSource()
                .orElseThrow()
                .getUri()
                .toString();
        String home = uri.substring(0, uri.lastIndexOf("/dev/cordon/")).replaceAll("^jar:|!$", "");
        return ModuleFinder.of(Path.of(URI.create(home)))
                .find(module)
                .orElseThrow()
                .descriptor();
    }
}
