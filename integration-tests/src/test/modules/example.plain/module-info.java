module example.plain {
    requires dev.cordon.postgres;

    exports example.plain;
    exports example.plain.exported;

    opens example.plain.opened to
            com.fasterxml.jackson.databind,
            dev.cordon;
}
