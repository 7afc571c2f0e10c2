# PyInstaller's recipe for the bundle. bundle.py runs it, and makes this folder importable.

import sys
from pathlib import Path

import contents
import icons
import notices
from PyInstaller.utils.hooks import collect_data_files

from gdviz.common.version import VERSION

HERE, WORK = Path(SPECPATH), Path(workpath)
ROOT = HERE.parent
IDENTIFIER = "org.gdviz.gdviz"
SCENE_TYPE = "org.gdviz.scene"

analysis = Analysis(
    [str(HERE / "launcher.py")],
    pathex=[str(ROOT)],
    datas=[
        (str(ROOT / "resources"), "gdviz/resources"),
        *notices.package_metadata(),
        *(
            file
            for name in ("ziamath", "ziafont", "latex2mathml")
            for file in collect_data_files(name)
        ),
    ],
    hiddenimports=["ziamath.fonts", "ziafont.fonts"],
    excludes=contents.EXCLUDED_MODULES,
    module_collection_mode={"gdviz": "pyz+py"},  # an exported script quotes the solvers' source
)
notices.check_credited(name for name, _, _ in analysis.pure)

files = [entry for entry in analysis.binaries + analysis.datas if contents.is_wanted(entry[0])]
from_linux = {
    name: Path(source)
    for name, source, kind in files
    if sys.platform == "linux" and kind == "BINARY" and "/" not in name
}
unwanted = {name for name in from_linux if not contents.is_wanted_from_linux(name)}
files = [entry for entry in files if entry[0] not in unwanted]
notices.write_notices(
    WORK / "licences", [from_linux[name] for name in from_linux.keys() - unwanted]
)
files += Tree(str(WORK / "licences"), "gdviz/resources/licences")

modules = PYZ(analysis.pure)


def program(name, **options):
    return EXE(modules, analysis.scripts, exclude_binaries=True, name=name, upx=False, **options)


def windows_program(name, icon, console):
    from PyInstaller.utils.win32 import versioninfo as info

    numbers = (*map(int, VERSION.split(".")[:3]), 0)
    words = {
        "ProductName": "gdviz",
        "ProductVersion": VERSION,
        "FileDescription": name,  # what "Open with" and the task manager call it
        "FileVersion": VERSION,
        "OriginalFilename": f"{name}.exe",
        "LegalCopyright": "The gdviz maintainers. MIT licence.",
    }
    table = info.StringTable("040904B0", [info.StringStruct(*pair) for pair in words.items()])
    language = info.VarStruct("Translation", [0x0409, 0x04B0])  # US English, UTF-16
    version = info.VSVersionInfo(
        info.FixedFileInfo(numbers, numbers),
        [info.StringFileInfo([table]), info.VarFileInfo([language])],
    )
    return program(name, console=console, icon=icon, version=version)


if sys.platform == "win32":
    icon = str(icons.write_ico(WORK / "gdviz.ico"))
    files.append(("gdviz.ico", icon, "DATA"))  # for the installer
    # A Windows program has a console or has none, so the command line is a second one.
    programs = [windows_program("gdviz", icon, False), windows_program("gdviz-cli", icon, True)]
else:
    programs = [program("gdviz", console=sys.platform != "darwin")]
folder = COLLECT(*programs, files, name="gdviz")

if sys.platform == "darwin":
    BUNDLE(
        folder,
        name="gdviz.app",
        icon=str(icons.write_icns(WORK / "gdviz.icns")),
        bundle_identifier=IDENTIFIER,
        version=VERSION,
        info_plist={
            "CFBundleVersion": VERSION,
            "LSMinimumSystemVersion": "14.4",  # Qt's own
            "LSApplicationCategoryType": "public.app-category.education",
            "NSPrincipalClass": "NSApplication",
            "CFBundleDocumentTypes": [
                {
                    "CFBundleTypeName": "gdviz scenes",
                    "CFBundleTypeRole": "Editor",
                    "CFBundleTypeIconFile": "gdviz.icns",
                    "LSHandlerRank": "Owner",
                    "LSItemContentTypes": [SCENE_TYPE],
                }
            ],
            "UTExportedTypeDeclarations": [
                {
                    "UTTypeIdentifier": SCENE_TYPE,
                    "UTTypeDescription": "gdviz scenes",
                    "UTTypeConformsTo": ["public.json"],
                    "UTTypeIconFile": "gdviz.icns",
                    "UTTypeTagSpecification": {
                        "public.filename-extension": ["gdviz"],
                        "public.mime-type": ["application/x-gdviz"],
                    },
                }
            ],
        },
    )
