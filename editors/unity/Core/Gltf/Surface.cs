using System;
using System.Linq;
using System.Numerics;

namespace Cityloom.Core
{
    /// <summary>What a glTF material says, with its defaults filled in. Colours are linear.</summary>
    sealed class Surface
    {
        public readonly string Name,
            AlphaMode;
        public readonly Vector4 Color;
        public readonly Vector3 Emission;
        public readonly float Metallic,
            Roughness,
            Cutoff,
            NormalScale,
            OcclusionStrength;
        public readonly bool IsDoubleSided,
            IsUnlit;
        public readonly TextureSource ColorMap,
            NormalMap,
            MetallicRoughnessMap,
            EmissionMap,
            OcclusionMap;

        /// <summary>
        /// Unity's shaders have one mapping for all of a material's textures, and cannot turn it. So the first
        /// texture's set of UVs and its transform are worked into the mesh, and a texture that is mapped otherwise is
        /// left out.
        /// </summary>
        public readonly int UvSet;
        public readonly Matrix3x2 UvTransform = Matrix3x2.Identity;
        public readonly bool LacksATexture;

        public bool IsBlended => AlphaMode == "BLEND";
        public bool IsMasked => AlphaMode == "MASK";

        /// <summary><paramref name="locate"/> gives the file that has one of the document's images.</summary>
        public Surface(Json document, Json material, Func<Json, string> locate)
        {
            var pbr = material["pbrMetallicRoughness"];
            Json color = pbr["baseColorFactor"],
                emission = material["emissiveFactor"];
            Name = material["name"].Text ?? "material";
            AlphaMode = material["alphaMode"].Text ?? "OPAQUE";
            Color = new Vector4(color[0].Float(1), color[1].Float(1), color[2].Float(1), color[3].Float(1));
            Emission =
                new Vector3(emission[0].Float(0), emission[1].Float(0), emission[2].Float(0))
                * material["extensions"]["KHR_materials_emissive_strength"]["emissiveStrength"].Float(1);
            (Metallic, Roughness, Cutoff) = (
                pbr["metallicFactor"].Float(1),
                pbr["roughnessFactor"].Float(1),
                material["alphaCutoff"].Float(0.5f)
            );
            (NormalScale, OcclusionStrength) = (
                material["normalTexture"]["scale"].Float(1),
                material["occlusionTexture"]["strength"].Float(1)
            );
            (IsDoubleSided, IsUnlit) = (
                material["doubleSided"].Flag,
                !material["extensions"]["KHR_materials_unlit"].IsNull
            );

            Json[] slots =
            {
                pbr["baseColorTexture"],
                material["normalTexture"],
                pbr["metallicRoughnessTexture"],
                material["emissiveTexture"],
                material["occlusionTexture"],
            };
            var mappings = slots.Where(slot => !slot.IsNull).Select(Mapping).Distinct().ToList();
            if (mappings.Count == 0)
                return;
            (UvSet, UvTransform) = mappings[0];
            LacksATexture = mappings.Count > 1;
            var maps = slots
                .Select(slot =>
                    slot.IsNull || !Mapping(slot).Equals(mappings[0]) ? null : Source(document, slot, locate)
                )
                .ToList();
            (ColorMap, NormalMap, MetallicRoughnessMap, EmissionMap, OcclusionMap) = (
                maps[0],
                maps[1],
                maps[2],
                maps[3],
                maps[4]
            );
        }

        static (int, Matrix3x2) Mapping(Json slot)
        {
            Json transform = slot["extensions"]["KHR_texture_transform"],
                scale = transform["scale"],
                offset = transform["offset"];
            // glTF turns UVs anticlockwise in a picture whose v points down.
            var matrix =
                Matrix3x2.CreateScale(scale[0].Float(1), scale[1].Float(1))
                * Matrix3x2.CreateRotation(-transform["rotation"].Float(0))
                * Matrix3x2.CreateTranslation(offset[0].Float(0), offset[1].Float(0));
            return ((int)transform["texCoord"].Number(slot["texCoord"].Int), matrix);
        }

        static TextureSource Source(Json document, Json slot, Func<Json, string> locate)
        {
            const int nearest = 9728;
            Json texture = document["textures"].At(slot["index"]),
                sampler = document["samplers"].At(texture["sampler"]);
            return new TextureSource(
                locate(document["images"].At(texture["source"])),
                WrapOf(sampler["wrapS"]),
                WrapOf(sampler["wrapT"]),
                sampler["magFilter"].Int == nearest
            );
        }

        static Wrap WrapOf(Json code) =>
            code.Int switch
            {
                33071 => Wrap.Clamp,
                33648 => Wrap.Mirror,
                _ => Wrap.Repeat,
            };
    }
}
