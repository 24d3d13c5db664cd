package dev.rollcall.core.admission;

import java.net.URI;
import java.util.Collection;
import java.util.function.Supplier;

/**
 * A server that the gateway must never lead to.
 *
 * @param name how a refusal calls it
 * @param urls where it listens, as far as that is known now. It may block.
 */
public record Infrastructure(String name, Supplier<Collection<URI>> urls) {}
