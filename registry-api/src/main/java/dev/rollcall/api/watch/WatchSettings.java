package dev.rollcall.api.watch;

import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/** How many watch streams one replica serves at a time. */
@ConfigurationProperties("rollcall.watch")
record WatchSettings(@DefaultValue("10000") int maxWatchers) {}
