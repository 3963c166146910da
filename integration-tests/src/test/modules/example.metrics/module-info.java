module example.metrics {
    requires dev.cordon.postgres;
    requires example.plain;
    requires micrometer.core;
    requires micrometer.observation;
}
