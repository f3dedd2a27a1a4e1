// No module loads from file://, so this plain script is the one that can say so.

{
  const fail = (/** @type {string} */ textContent) => {
    const banner = Object.assign(document.createElement("p"), { className: "banner", role: "alert", textContent });
    document.querySelector("main")?.replaceChildren(banner);
  };
  if (location.protocol === "file:") {
    fail(
      "A browser will not start the verifier from a file. Put this folder on any web host, " +
        "or run “python -m http.server” in it and open http://localhost:8000/",
    );
  } else if (typeof WebAssembly === "undefined") {
    fail("This verifier needs WebAssembly, which this browser lacks or has turned off, as in Lockdown Mode.");
  } else {
    import("./page.js").catch((error) => fail(`The verifier could not load (${error.message}). Reload to try again.`));
  }
}
