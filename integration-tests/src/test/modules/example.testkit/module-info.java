module example.testkit {
    requires dev.cordon;
    requires dev.cordon.testkit;
}
