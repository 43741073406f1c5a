#pragma once

// All that a bot's test needs. docs/bots.md is the guide.
#include <tautline/copies.hpp>
#include <tautline/testing/fixture.hpp>
#include <tautline/testing/matchers.hpp>
#include <tautline/testing/scene.hpp>
#include <tautline/testing/test_server.hpp>
