package dev.cordon.postgres;

import dev.cordon.migrations.Migration;
import java.io.Reader;
import java.io.StringReader;
import java.util.Collection;
import java.util.List;
import org.flywaydb.core.api.ResourceProvider;
import org.flywaydb.core.api.resource.LoadableResource;
import org.jspecify.annotations.Nullable;

/** Hands Flyway our scripts, so that it scans no class path and never meets the application's own. */
record Scripts(List<Migration> migrations, Schema schema) implements ResourceProvider {
    @Override
    public @Nullable LoadableResource getResource(String name) {
        return null; // Flyway asks by name only for a script's optional settings file.
    }

    @Override
    public Collection<LoadableResource> getResources(String prefix, String[] suffixes) {
        return migrations.stream()
                .filter(migration -> migration.fileName().startsWith(prefix))
                .<LoadableResource>map(migration -> new Script(migration.fileName(), schema.rewrite(migration.sql())))
                .toList();
    }

    private static final class Script extends LoadableResource {
        private final String name;
        private final String sql;

        Script(String name, String sql) {
            this.name = name;
            this.sql = sql;
        }

        @Override
        public Reader read() {
            return new StringReader(sql);
        }

        @Override
        public String getAbsolutePath() {
            return name;
        }

        @Override
        public String getAbsolutePathOnDisk() {
            return name;
        }

        @Override
        public String getFilename() {
            return name;
        }

        @Override
        public String getRelativePath() {
            return name;
        }
    }
}
